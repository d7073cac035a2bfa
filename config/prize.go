package config

import (
	"encoding/json"
	"time"
)

// Kind says what a prize is.
type Kind string

// The kinds of prizes.
const (
	Cash   Kind = "cash"   // a random amount out of a budget
	Coupon Kind = "coupon" // a code that is redeemed once
	Item   Kind = "item"   // a thing that stacks
)

// Payout names the one party that pays a cash award.
type Payout string

// The ways to pay cash.
const (
	PayoutManual  Payout = "manual"
	PayoutWebhook Payout = "webhook"
	PayoutWeChat  Payout = "wechat"
)

// Prize is something that a player can win.
type Prize struct {
	ID, Name        string
	Kind            Kind
	Merchant, Image string
	// Endpoint names one of the server's webhook endpoints; if empty, the default one.
	Endpoint string
	// Params is a JSON object for clients, or nil.
	Params json.RawMessage

	// These hold for each player. Zero is no limit.
	PerUser, PerUserPerDay int64
	Cooldown               time.Duration
	// Rate holds across all pools of the prize.
	Rate Rate

	// These are set for cash alone.
	MinMinor, MaxMinor int64
	Payout             Payout
	CollectWithin      time.Duration

	// These are set for coupons alone. A zero Expires is never.
	Expires       time.Time
	ImportedCodes bool
}
