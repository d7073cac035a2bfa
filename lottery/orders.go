package lottery

import (
	"context"

	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/tables"
)

type (
	// Order is an award and all that has happened to it. Its Actions method says what its state offers.
	Order = orders.Order
	// Event is one change of an order, and the webhook that tells of it.
	Event = tables.Event
	// Instruction is what an operator or a payer says about one order.
	Instruction = orders.Instruction

	orderService = orders.Service
)

// The statuses of an order.
const (
	StatusWon       = tables.Won
	StatusPaying    = tables.Paying
	StatusPaid      = tables.Paid
	StatusRedeemed  = tables.Redeemed
	StatusFailed    = tables.Failed
	StatusExpired   = tables.Expired
	StatusCancelled = tables.Cancelled
)

// Expire ends the awards that were not collected or redeemed in time. A server
// calls it every few seconds.
func (l *Ledger) Expire(ctx context.Context) error { return orders.Expire(ctx, l.db, l.now()) }
