// Add to the day's use. It belongs to no space.
MERGE (use:ModelUse {day: $day})
ON CREATE SET use.space = '', use.calls = 0, use.tokens = 0, use.accepted = 0, use.rejected = 0
SET use.calls = use.calls + $calls, use.tokens = use.tokens + $tokens,
    use.accepted = use.accepted + $accepted, use.rejected = use.rejected + $rejected
