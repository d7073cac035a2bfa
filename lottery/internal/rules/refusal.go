package rules

import (
	"fmt"
	"time"
)

// Code says why something was refused. Clients depend on these spellings.
type Code string

// The refusals of a draw, in the order in which it meets them.
const (
	KeyReused    Code = "key_reused"
	NotFound     Code = "not_found"
	Blocked      Code = "blocked"
	NotLive      Code = "not_live"
	Inaccurate   Code = "inaccurate"
	TooFar       Code = "too_far"
	TooFast      Code = "too_fast"
	AlreadyTried Code = "already_tried"
	LimitReached Code = "limit_reached"
	CoolingDown  Code = "cooling_down"
	SoldOut      Code = "sold_out"
	HeldBack     Code = "held_back"
)

// The refusals of what is done with an award afterwards.
const (
	Invalid         Code = "invalid_request"
	WrongState      Code = "wrong_state"
	AlreadyPaid     Code = "already_paid"
	NotCollectable  Code = "not_collectable"
	AlreadyRedeemed Code = "already_redeemed"
	NotRedeemable   Code = "not_redeemable"
	NotRedeemed     Code = "not_redeemed"
)

// EditRefused is the answer to a revision that would reset a counter or break a ceiling.
const EditRefused Code = "edit_refused"

// Refusal is a definite no, which has changed nothing. A draw's comes before the roll.
type Refusal struct {
	Code   Code
	Detail string
	// RetryAt is when the cause ends; zero if waiting is not known to help.
	RetryAt time.Time
	// DistanceMeters and Hint are set with TooFar.
	DistanceMeters float64
	Hint           string
}

func (r *Refusal) Error() string { return r.Detail }

// Refuse returns a refusal whose detail is formatted as by fmt.Sprintf.
func Refuse(code Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (r *Refusal) until(t time.Time) *Refusal {
	r.RetryAt = t
	return r
}

// endsBefore reports whether r's cause ends, and earlier than other's.
func (r *Refusal) endsBefore(other *Refusal) bool {
	return !r.RetryAt.IsZero() && (other.RetryAt.IsZero() || r.RetryAt.Before(other.RetryAt))
}

// sooner returns the refusal that ends first. Either may be nil.
func sooner(a, b *Refusal) *Refusal {
	if a == nil || b != nil && b.endsBefore(a) {
		return b
	}
	return a
}
