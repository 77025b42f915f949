// The retracted claims of a fact or a memory, for a receipt of the first release, which has no trail.
MATCH (claim:Claim {space: $space}) WHERE claim.retracted_as IS NOT NULL AND $id IN [claim.retracted_as, claim.memory]
RETURN claim.id AS id, claim.retracted_as AS retracted_as
