// The ledger, the jobs' leases and cursors, and what lets each job find its work without a scan.
CREATE CONSTRAINT whyso_job IF NOT EXISTS FOR (n:Job) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT whyso_job_cursor IF NOT EXISTS FOR (n:JobCursor) REQUIRE (n.space, n.job) IS UNIQUE;
CREATE CONSTRAINT whyso_ledger_entry IF NOT EXISTS FOR (n:LedgerEntry) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT whyso_ledger_day IF NOT EXISTS FOR (n:LedgerDay) REQUIRE (n.space, n.day) IS UNIQUE;

CREATE INDEX whyso_ledger_entry_state IF NOT EXISTS FOR (n:LedgerEntry) ON (n.space, n.state);
CREATE INDEX whyso_memory_source_id IF NOT EXISTS FOR (n:Memory) ON (n.space, n.source_id);
CREATE INDEX whyso_memory_idle IF NOT EXISTS FOR (n:Memory) ON (n.space, n.idle_since);
CREATE INDEX whyso_fact_idle IF NOT EXISTS FOR (n:Fact) ON (n.space, n.idle_since);
CREATE INDEX whyso_receipt_by IF NOT EXISTS FOR (n:Receipt) ON (n.by, n.reason, n.at);
CREATE INDEX whyso_related_idle IF NOT EXISTS FOR ()-[r:RELATED]-() ON (r.space, r.idle_since);
CREATE INDEX whyso_conflict_state IF NOT EXISTS FOR ()-[r:CONTRADICTS]-() ON (r.space, r.state);
