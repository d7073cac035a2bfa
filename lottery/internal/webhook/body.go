package webhook

import (
	"encoding/json"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// delivery is an event on its way, with the award that it tells of.
type delivery struct {
	event tables.Event
	award tables.Award
}

type payload struct {
	Type      tables.EventType `json:"type"`
	Timestamp time.Time        `json:"timestamp"`
	Data      data             `json:"data"`
}

// data is described in docs/developer/webhooks.md. Receivers depend on these spellings.
type data struct {
	ID       string        `json:"id"`
	Sequence int64         `json:"sequence"`
	Status   tables.Status `json:"status"`
	Attempt  int64         `json:"attempt"`
	Pay      bool          `json:"pay"`
	Test     bool          `json:"test,omitzero"`

	User     string      `json:"user"`
	OpenID   string      `json:"openid,omitzero"`
	AppID    string      `json:"app_id,omitzero"`
	Campaign string      `json:"campaign"`
	Task     string      `json:"task"`
	POI      string      `json:"poi"`
	District string      `json:"district,omitzero"`
	Prize    string      `json:"prize"`
	Kind     config.Kind `json:"kind"`
	Name     string      `json:"name"`
	Merchant string      `json:"merchant,omitzero"`

	AmountMinor int64         `json:"amount,omitzero"`
	Currency    string        `json:"currency,omitzero"`
	Payout      config.Payout `json:"payout,omitzero"`
	Code        string        `json:"code,omitzero"`
	RedeemAt    string        `json:"redeem_at,omitzero"`
	Store       string        `json:"store,omitzero"`
	Count       int64         `json:"count,omitzero"`

	WonAt     time.Time `json:"won_at"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Reference string    `json:"reference,omitzero"`
	Reason    string    `json:"reason,omitzero"`
}

func (d delivery) id() string { return d.event.ID() }

// body is the same at every retry, unless the player is erased meanwhile.
func (d delivery) body() ([]byte, error) {
	e, a := d.event, d.award
	out := data{
		ID: a.ID, Sequence: e.Seq, Status: e.Status, Attempt: e.Attempt, Pay: e.Lane == tables.PaymentLane, Test: a.Test,
		User: a.Player, OpenID: a.OpenID, AppID: a.AppID, Campaign: a.Campaign, Task: a.Task, POI: a.POI, District: a.District,
		Prize: a.Prize, Kind: a.Kind, Name: a.Name, Merchant: a.Merchant,
		AmountMinor: a.AmountMinor, Currency: a.Currency, Payout: a.Payout, Code: a.Code, RedeemAt: a.RedeemAt, Store: e.Store,
		WonAt: a.WonAt.Time(), ExpiresAt: d.deadline().Time(),
	}
	if a.Kind == config.Item {
		out.Count = a.NthOfPrize
	}
	if e.Type == tables.AwardPaid || e.Type == tables.AwardRedeemed {
		out.Reference = e.Detail
	} else {
		out.Reason = e.Detail
	}
	return json.Marshal(payload{Type: e.Type, Timestamp: e.HappenedAt.Time(), Data: out})
}

// deadline is the award's as of the event. That of cash moves with each retry.
func (d delivery) deadline() rules.Millis {
	switch {
	case d.award.Kind != config.Cash:
		return d.award.ExpiresAt
	case d.event.Status == tables.Won:
		return d.event.HappenedAt + rules.Millis(d.award.CollectWithinMillis)
	}
	return 0
}
