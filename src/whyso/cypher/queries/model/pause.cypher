// Honour a Retry-After, across restarts too.
MATCH (store:WhysoStore)
SET store.model_paused_until = $until
