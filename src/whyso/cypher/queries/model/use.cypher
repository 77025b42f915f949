// The day's use of the chat model, and until when its endpoint asked to be left alone.
MATCH (store:WhysoStore)
OPTIONAL MATCH (use:ModelUse {day: $day})
RETURN coalesce(use.calls, 0) AS calls, coalesce(use.tokens, 0) AS tokens, coalesce(use.accepted, 0) AS accepted,
       coalesce(use.rejected, 0) AS rejected, coalesce(store.model_paused_until, 0) AS paused_until
