// The server's version and, unless the store is new, its format and the vector index that follows it.
CALL dbms.components() YIELD name, versions
WHERE name = 'Neo4j Kernel'
OPTIONAL MATCH (store:WhysoStore)
RETURN versions[0] AS server_version, coalesce(store.format, 0) AS format,
       store.id AS id, store.vector_index AS vector_index,
       coalesce(store.erasures, 0) AS erasures, coalesce(store.has_erased_bytes, false) AS has_erased_bytes
