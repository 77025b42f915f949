// Texts that are put aside, what ran in shadow, tuned models, and the ledger of what Hindsight was sent.
CREATE CONSTRAINT whyso_offload IF NOT EXISTS FOR (n:Offload) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT whyso_copy IF NOT EXISTS FOR (n:Copy) REQUIRE n.id IS UNIQUE;

CREATE INDEX whyso_offload_space IF NOT EXISTS FOR (n:Offload) ON (n.space);
CREATE INDEX whyso_copy_space IF NOT EXISTS FOR (n:Copy) ON (n.space);
CREATE INDEX whyso_shadow_space IF NOT EXISTS FOR (n:Shadow) ON (n.space);
CREATE INDEX whyso_model_space IF NOT EXISTS FOR (n:TunedModel) ON (n.space);
