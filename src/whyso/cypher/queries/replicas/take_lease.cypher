// Take or renew the lease on some work in one space. No row comes back if another replica has it, or has had it since.
MERGE (lease:WhysoLease {name: $name})
SET lease.space = '' // locks it before the lease is read
WITH lease WHERE lease.holder = $holder OR (NOT $is_renewal AND (lease.holder IS NULL OR lease.until < timestamp()))
SET lease.holder = $holder, lease.until = timestamp() + $milliseconds, lease.stage = $stage, lease.on = $space
RETURN true AS is_taken
