// Recorded recalls, the needs that are learned from them, overrides of recall's knobs, and tasks that took tool calls.
CREATE CONSTRAINT whyso_recall IF NOT EXISTS FOR (n:Recall) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT whyso_need IF NOT EXISTS FOR (n:Need) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT whyso_tuning IF NOT EXISTS FOR (n:Tuning) REQUIRE n.id IS UNIQUE;

CREATE INDEX whyso_recall_state IF NOT EXISTS FOR (n:Recall) ON (n.space, n.state);
CREATE INDEX whyso_need_space IF NOT EXISTS FOR (n:Need) ON (n.space);
CREATE INDEX whyso_tuning_space IF NOT EXISTS FOR (n:Tuning) ON (n.space);
CREATE INDEX whyso_session_name IF NOT EXISTS FOR (n:Session) ON (n.space, n.name);
CREATE INDEX whyso_memory_steps IF NOT EXISTS FOR (n:Memory) ON (n.space, n.has_steps);

CREATE FULLTEXT INDEX whyso_needs IF NOT EXISTS FOR (n:Need) ON EACH [n.terms, n.space_key]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
