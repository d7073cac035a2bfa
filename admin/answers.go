package admin

import "github.com/redrain/redrain/admin/internal/desk"

type (
	// Plan is a checked change, ready to be shown and published.
	Plan = desk.Plan
	// Change is one setting that differs between two revisions.
	Change = desk.Change
	// Cost is the most that a campaign can give away, over all districts and rounds.
	Cost = desk.Cost
	// PrizeStock is how far one prize has gone, over all districts and rounds.
	PrizeStock = desk.PrizeStock
	// Order is an award and what has become of it.
	Order = desk.Order
	// OrderPage is a part of a list of orders, newest first.
	OrderPage = desk.OrderPage
	// OrderHistory is an order with its events and bills, oldest first.
	OrderHistory = desk.OrderHistory
	// Bill is the WeChat Pay transfer of one attempt.
	Bill = desk.Bill
	// Coupon is a coupon as operators and tills see it.
	Coupon = desk.Coupon
	// HoldList is the holds that stand.
	HoldList = desk.HoldList
	// HoldResult says whether a request made a difference, and what stands after it.
	HoldResult = desk.HoldResult
	// WebhookStatus holds the endpoints that were ever served or have events waiting.
	WebhookStatus = desk.WebhookStatus
	// Backlog says what waits for one endpoint.
	Backlog = desk.Backlog
	// WebhookPage is a part of a list of events, the newest order's first.
	WebhookPage = desk.WebhookPage
	// ReplayResult counts the events that are due again.
	ReplayResult = desk.ReplayResult
	// Outcome says whether a request made a difference.
	Outcome = desk.Outcome
	// Erased says what erasing a player has left.
	Erased = desk.Erased
	// Status is the health of all nodes, and of what they deliver.
	Status = desk.Status
	// Overload is the operators' standing choice.
	Overload = desk.Overload
	// NodeReport is what a node says about itself, every few seconds.
	NodeReport = desk.NodeReport
	// PartReport is about the segments that are built together.
	PartReport = desk.PartReport
	// SetReport tells how well the prefix hash suits the ids of a set.
	SetReport = desk.SetReport
)
