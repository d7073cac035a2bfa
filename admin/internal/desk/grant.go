package desk

import "slices"

// Grant says whom a token or an account stands for.
type Grant struct {
	Name     string `json:"name"`
	Role     Role   `json:"role"`
	Merchant string `json:"merchant,omitempty"`
}

func (g Grant) checkRole() error {
	switch {
	case !slices.Contains(allRoles(), g.Role):
		return invalid("role", "must be one of %v", allRoles())
	case g.Role == Clerk && !idPattern.MatchString(g.Merchant):
		return invalid("merchant", "must be the id of the merchant for whom the clerk redeems")
	case g.Role != Clerk && g.Merchant != "":
		return invalid("merchant", "limits only a clerk; leave it out")
	}
	return nil
}
