// Make due what waits until after $latest, since that time was set by a clock that has been put back since.
MATCH (mark:Pending) WHERE mark.stage IN $stages AND mark.due > $latest
SET mark.due = 0
