// Constraints and indexes. Each statement commits alone, so each must be safe to repeat.
CREATE CONSTRAINT whyso_store IF NOT EXISTS FOR (n:WhysoStore) REQUIRE n.space IS UNIQUE;
CREATE CONSTRAINT whyso_space IF NOT EXISTS FOR (n:Space) REQUIRE n.space IS UNIQUE;
CREATE CONSTRAINT whyso_session IF NOT EXISTS FOR (n:Session) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT whyso_memory IF NOT EXISTS FOR (n:Memory) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT whyso_fact IF NOT EXISTS FOR (n:Fact) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT whyso_entity IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT whyso_pending IF NOT EXISTS FOR (n:Pending) REQUIRE (n.target, n.stage) IS UNIQUE;

CREATE INDEX whyso_memory_arrival IF NOT EXISTS FOR (n:Memory) ON (n.space, n.arrival);
CREATE INDEX whyso_memory_position IF NOT EXISTS FOR (n:Memory) ON (n.session_id, n.position);
CREATE INDEX whyso_memory_time IF NOT EXISTS FOR (n:Memory) ON (n.space, n.at);
CREATE INDEX whyso_fact_arrival IF NOT EXISTS FOR (n:Fact) ON (n.space, n.arrival);
CREATE INDEX whyso_pending_due IF NOT EXISTS FOR (n:Pending) ON (n.stage, n.due);

// An index has one analyser, so whyso makes the terms itself and Lucene only splits them.
CREATE FULLTEXT INDEX whyso_terms IF NOT EXISTS FOR (n:Memory|Fact) ON EACH [n.terms, n.space_key]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
