// Memories that await the owner's word. Earlier releases, which cannot read sealed tombstones, refuse the store from here.
CREATE INDEX whyso_memory_edit IF NOT EXISTS FOR (n:Memory) ON (n.space, n.is_unapproved);
CREATE INDEX whyso_memory_secret IF NOT EXISTS FOR (n:Memory) ON (n.space, n.holds_secret);

// The situations that facts bear on.
CREATE CONSTRAINT whyso_situation IF NOT EXISTS FOR (n:Situation) REQUIRE (n.space, n.name) IS UNIQUE;
