package tables

import (
	"fmt"

	"github.com/redrain/redrain/lottery/internal/rules"
)

// EventType names a change of an order. Receivers depend on these spellings.
type EventType string

// The types of events.
const (
	AwardWon        EventType = "award.won"
	AwardPaid       EventType = "award.paid"
	AwardFailed     EventType = "award.failed"
	AwardExpired    EventType = "award.expired"
	AwardCancelled  EventType = "award.cancelled"
	AwardRetried    EventType = "award.retried"
	AwardRedeemed   EventType = "award.redeemed"
	AwardUnredeemed EventType = "award.unredeemed"

	// These two are for the record, and are not sent.
	AwardPaying   EventType = "award.paying"
	AwardReopened EventType = "award.reopened"
)

// Delivery says how far an event's webhook has got.
type Delivery string

// The states of a delivery.
const (
	Pending   Delivery = "pending"
	Delivered Delivery = "delivered"
	GaveUp    Delivery = "gave_up"
	// Unsent is an event for the record, or a request to pay that no longer holds.
	Unsent Delivery = "unsent"
)

// Lane orders an endpoint's pending events: the lowest goes first.
type Lane int64

// The lanes.
const (
	// PaymentLane holds the events that ask a receiver to pay.
	PaymentLane Lane = iota
	CashLane
	OtherLane
)

// HeldLane is where the events of PaymentLane wait out a hold, so that nobody
// has to read past them. Nothing is sent from it.
const HeldLane Lane = -1

// Event is one change of an order, and the webhook that tells of it.
type Event struct {
	Award    string    `db:"award,key"`
	Seq      int64     `db:"seq,key"`
	Campaign string    `db:"campaign"`
	Type     EventType `db:"type"`
	// Status and Attempt are the order's after the change.
	Status     Status       `db:"status"`
	Attempt    int64        `db:"attempt"`
	HappenedAt rules.Millis `db:"happened_at"`
	Actor      string       `db:"actor"`
	Detail     string       `db:"detail"`

	Delivery  Delivery     `db:"delivery"`
	Endpoint  string       `db:"endpoint"`
	Lane      Lane         `db:"lane"`
	DueAt     rules.Millis `db:"due_at"`
	Sends     int64        `db:"sends"`
	LastError string       `db:"last_error"`
}

// ID names the event, at every retry of its webhook. The time sets it apart
// from one that a restore has lost, and whose number it has taken.
func (e Event) ID() string { return fmt.Sprintf("evt_%s_%d_%d", e.Award, e.Seq, e.HappenedAt) }
