package desk

import "slices"

// Actor is whoever asks for something.
type Actor struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Merchant, which a clerk must have, hides the coupons of all others.
	Merchant string `json:"merchant,omitempty"`
	Via      Via    `json:"via"`
}

// Via says through what an actor acts.
type Via string

// The ways in.
const (
	ViaCommand Via = "command"
	ViaAPI     Via = "api"
	ViaConsole Via = "console"
)

// Role is a set of permissions.
type Role string

// The roles.
const (
	// Owner may do everything.
	Owner Role = "owner"
	// Operator may do everything but see or change who has access.
	Operator Role = "operator"
	// Viewer may read campaigns, orders and records, but not the codes of orders.
	Viewer Role = "viewer"
	// Clerk may check and redeem one merchant's coupons.
	Clerk Role = "clerk"
	// Payer may read an order and report its payout. Only a token can be one.
	Payer Role = "payer"
)

func allRoles() []Role { return []Role{Owner, Operator, Viewer, Clerk, Payer} }

// permission is worded to follow "may".
type permission string

const (
	introduce     permission = "ask about itself and the API"
	view          permission = "view campaigns, orders and records"
	readOrder     permission = "read an order"
	reportPayouts permission = "report payouts"
	checkCoupons  permission = "check coupons"
	redeemCoupons permission = "redeem coupons"
	seeCodes      permission = "see the codes of orders"
	operate       permission = "change campaigns, places, orders or deliveries"
	controlAccess permission = "see or change who has access"
)

// roles is the whole policy.
func (p permission) roles() []Role {
	switch p {
	case introduce:
		return allRoles()
	case view:
		return []Role{Owner, Operator, Viewer}
	case readOrder:
		return []Role{Owner, Operator, Viewer, Payer}
	case reportPayouts:
		return []Role{Owner, Operator, Payer}
	case checkCoupons:
		return []Role{Owner, Operator, Viewer, Clerk}
	case redeemCoupons:
		return []Role{Owner, Operator, Clerk}
	case seeCodes, operate:
		return []Role{Owner, Operator}
	case controlAccess:
		return []Role{Owner}
	}
	return nil
}

func (a Actor) may(p permission) bool {
	return slices.Contains(p.roles(), a.Role) && (a.Role != Clerk || a.Merchant != "")
}

func (a Actor) require(p permission) error {
	if !a.may(p) {
		return refuse(codeForbidden, "the role %s may not %s", a.Role, p)
	}
	return nil
}

// MayView reports whether the actor may see campaigns, orders and records. It
// and its kin let pages hide what the desk would refuse.
func (a Actor) MayView() bool { return a.may(view) }

// MayOperate reports whether the actor may change campaigns, places and orders.
func (a Actor) MayOperate() bool { return a.may(operate) }

// MayCheckCoupons reports whether the actor may look codes up.
func (a Actor) MayCheckCoupons() bool { return a.may(checkCoupons) }

// MayRedeem reports whether the actor may redeem codes.
func (a Actor) MayRedeem() bool { return a.may(redeemCoupons) }

// MayControlAccess reports whether the actor may see and change accounts and tokens.
func (a Actor) MayControlAccess() bool { return a.may(controlAccess) }
