// Claims, the facts settled from them, receipts, tombstones and the chat model's bookkeeping.
CREATE CONSTRAINT whyso_claim IF NOT EXISTS FOR (n:Claim) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT whyso_receipt IF NOT EXISTS FOR (n:Receipt) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT whyso_tombstone IF NOT EXISTS FOR (n:Tombstone) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT whyso_model_use IF NOT EXISTS FOR (n:ModelUse) REQUIRE n.day IS UNIQUE;

CREATE INDEX whyso_claim_slot IF NOT EXISTS FOR (n:Claim) ON (n.slot);
CREATE INDEX whyso_claim_subject IF NOT EXISTS FOR (n:Claim) ON (n.subject);
CREATE INDEX whyso_claim_space IF NOT EXISTS FOR (n:Claim) ON (n.space);
CREATE INDEX whyso_fact_slot IF NOT EXISTS FOR (n:Fact) ON (n.slot);
CREATE INDEX whyso_entity_space IF NOT EXISTS FOR (n:Entity) ON (n.space);
CREATE INDEX whyso_memory_wording IF NOT EXISTS FOR (n:Memory) ON (n.wording);
CREATE INDEX whyso_tombstone_content IF NOT EXISTS FOR (n:Tombstone) ON (n.content);
CREATE INDEX whyso_session_ends IF NOT EXISTS FOR (n:Session) ON (n.ends_at);
