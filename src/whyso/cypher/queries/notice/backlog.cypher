// How many messages from before it was switched on the noticer has yet to read.
MATCH (mark:Pending)
WHERE mark.stage = 'notice' AND mark.due > 0 AND mark.again
RETURN count(mark) AS items
