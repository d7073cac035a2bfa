package action

import "slices"

// Actor is whoever asks for something.
type Actor struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Merchant, which a clerk must have, hides the coupons of all others.
	Merchant string `json:"merchant,omitempty"`
	Via      Via    `json:"via"`
	Store    string `json:"store,omitempty" doc:"The only store at which a clerk redeems, as SET/POI."`
}

// Via says whether an actor came by a command, the API or the console.
type Via string

// The values of [Via].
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
	// Operator may do everything but manage access and set the rule on approval.
	Operator Role = "operator"
	// Viewer may read campaigns, orders and records, but not the codes of orders.
	Viewer Role = "viewer"
	// Clerk may check and redeem one merchant's coupons.
	Clerk Role = "clerk"
	// Payer may read an order and report its payout. Only a token can be one.
	Payer Role = "payer"
	// Granter may draw a task with claim: grant for a player. Only a token can be one.
	Granter Role = "granter"
	// Drafter may do what a viewer may, and write drafts, but not publish them.
	Drafter Role = "drafter"
	// Finance may do what a viewer may, and pay cash out, but not change a campaign.
	Finance Role = "finance"
)

// Roles lists all roles.
var Roles = []Role{Owner, Operator, Viewer, Clerk, Payer, Granter, Drafter, Finance}

// Permission is something that certain roles may do. The zero value allows nobody.
type Permission struct {
	// what is worded to follow "may not".
	what  string
	roles []Role
}

// The permissions, and the roles that have each.
var (
	AnyRole       = Permission{"ask about itself and the API", Roles}
	View          = Permission{"view campaigns, orders and records", []Role{Owner, Operator, Viewer, Drafter, Finance}}
	ReadOrder     = Permission{"read an order", []Role{Owner, Operator, Viewer, Payer, Drafter, Finance}}
	ReportPayouts = Permission{"report payouts", []Role{Owner, Operator, Payer, Finance}}
	ManagePayouts = Permission{"start, hold or retry payouts", []Role{Owner, Operator, Finance}}
	CheckCoupons  = Permission{"check coupons", []Role{Owner, Operator, Viewer, Clerk, Drafter, Finance}}
	RedeemCoupons = Permission{"redeem coupons", []Role{Owner, Operator, Clerk}}
	GrantPrizes   = Permission{"grant prizes", []Role{Owner, Operator, Granter}}
	SeeCodes      = Permission{"see the codes of orders", []Role{Owner, Operator}}
	Draft         = Permission{"write drafts", []Role{Owner, Operator, Drafter}}
	Operate       = Permission{"change campaigns, places, orders or deliveries", []Role{Owner, Operator}}
	ControlAccess = Permission{"see or change who has access", []Role{Owner}}

	SetApprovalRule = Permission{"change the rule on approval", []Role{Owner}}
)

// Allows reports whether the actor has the permission. A clerk without a merchant has none.
func (p Permission) Allows(a Actor) bool {
	return slices.Contains(p.roles, a.Role) && (a.Role != Clerk || a.Merchant != "")
}

// Check refuses an actor who lacks the permission.
func (p Permission) Check(a Actor) error {
	if !p.Allows(a) {
		return Refuse(CodeForbidden, "admin:forbidden", "the role %s may not %s", a.Role, p.what)
	}
	return nil
}

// MayView reports whether the actor may see campaigns, orders and records. The
// May methods let pages hide what a service would refuse.
func (a Actor) MayView() bool { return View.Allows(a) }

// MayOperate reports whether the actor may change campaigns, places and orders.
func (a Actor) MayOperate() bool { return Operate.Allows(a) }

// MayDraft reports whether the actor may start, change and discard drafts.
func (a Actor) MayDraft() bool { return Draft.Allows(a) }

// MayManagePayouts reports whether the actor may pay cash out, and hold or retry payouts.
func (a Actor) MayManagePayouts() bool { return ManagePayouts.Allows(a) }

// MaySetApprovalRule reports whether the actor may say which changes need approval.
func (a Actor) MaySetApprovalRule() bool { return SetApprovalRule.Allows(a) }

// MayCheckCoupons reports whether the actor may look codes up.
func (a Actor) MayCheckCoupons() bool { return CheckCoupons.Allows(a) }

// MayRedeem reports whether the actor may redeem codes.
func (a Actor) MayRedeem() bool { return RedeemCoupons.Allows(a) }

// MayControlAccess reports whether the actor may see and change accounts and tokens.
func (a Actor) MayControlAccess() bool { return ControlAccess.Allows(a) }
