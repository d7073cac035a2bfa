package admin

import "github.com/redrain/redrain/admin/internal/desk"

type (
	// Ref names one thing by its id.
	Ref = desk.Ref
	// Page asks for a part of a list.
	Page = desk.Page
	// PlayerRef names a player.
	PlayerRef = desk.PlayerRef
	// OrderFilter selects orders.
	OrderFilter = desk.OrderFilter
	// Payment says that an order's cash has reached its winner.
	Payment = desk.Payment
	// Failure says that an order's cash has certainly not been paid.
	Failure = desk.Failure
	// Decision is an operator's word on an order.
	Decision = desk.Decision
	// Acknowledgement ends the alarm over an order that WeChat Pay has paid late or twice.
	Acknowledgement = desk.Acknowledgement
	// Verdict is what WeChat Pay's statement says of an order in doubt.
	Verdict = desk.Verdict
	// Code is a code that a player shows.
	Code = desk.Code
	// Redemption is a code to use, or to make usable again.
	Redemption = desk.Redemption
	// HoldFilter selects holds.
	HoldFilter = desk.HoldFilter
	// HoldRequest names a hold to set or to lift.
	HoldRequest = desk.HoldRequest
	// WebhookFilter selects events.
	WebhookFilter = desk.WebhookFilter
	// Replay names what to send again.
	Replay = desk.Replay
	// EndpointRef names an endpoint of the server's settings.
	EndpointRef = desk.EndpointRef
	// OverloadStep is what operators ask of all nodes.
	OverloadStep = desk.OverloadStep
	// Restoration describes a copy of the database that has come back.
	Restoration = desk.Restoration
)
