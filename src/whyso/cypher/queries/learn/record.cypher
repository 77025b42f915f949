// Recalls that named a session, to be judged once a reply has followed.
UNWIND $recalls AS new
MERGE (recall:Recall {id: new.id})
ON CREATE SET recall += new, recall.space = $space, recall.at = datetime(new.at), recall.state = 'asked'
