package desk

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/redrain/redrain/lottery"
)

// Order is an award and what has become of it.
type Order struct {
	ID          string     `json:"id"`
	Status      string     `json:"status"`
	Attempt     int64      `json:"attempt"`
	User        string     `json:"user"`
	Campaign    string     `json:"campaign"`
	Task        string     `json:"task"`
	POI         string     `json:"poi"`
	District    string     `json:"district"`
	Prize       string     `json:"prize"`
	Kind        string     `json:"kind"`
	Name        string     `json:"name"`
	Merchant    string     `json:"merchant,omitempty"`
	AmountMinor int64      `json:"amount,omitempty" doc:"In minor units."`
	Currency    string     `json:"currency,omitempty"`
	Decimals    int        `json:"currency_decimals,omitempty" doc:"Of the minor unit; absent if 0."`
	Payout      string     `json:"payout,omitempty"`
	Code        string     `json:"code,omitempty" doc:"Shown to owners and operators only."`
	WonAt       time.Time  `json:"won_at"`
	ExpiresAt   *time.Time `json:"expires_at"`
}

// OrderFilter selects orders. An empty field selects all.
type OrderFilter struct {
	Campaign string `query:"campaign"`
	User     string `query:"user"`
	Status   string `query:"status" doc:"won, paying, paid, redeemed, failed, expired or cancelled."`
	Kind     string `query:"kind" doc:"cash, coupon or item."`
	Parked   bool   `query:"parked" doc:"If true, only orders whose WeChat Pay bill waits for a person."`
	InDoubt  bool   `query:"in_doubt" doc:"If true, only orders that WeChat Pay may have paid without a record here."`
	Flag     string `query:"flag" doc:"stalled, over_quota, paid_late or paid_twice: only orders with such a WeChat Pay bill, unless it is acknowledged."`
	Page
}

// OrderPage is a part of a list of orders, newest first.
type OrderPage struct {
	Orders     []Order `json:"orders"`
	NextCursor *string `json:"next_cursor"`
}

// Orders lists orders. A filter that can match nothing is refused, so that a
// typing slip never reads as "nothing has failed".
func (d *Desk) Orders(ctx context.Context, actor Actor, f OrderFilter) (OrderPage, error) {
	err := cmp.Or(actor.require(view), checkChoice("kind", f.Kind, "cash", "coupon", "item"),
		checkChoice("flag", f.Flag, "stalled", "over_quota", "paid_late", "paid_twice"),
		checkChoice("status", f.Status, "won", "paying", "paid", "redeemed", "failed", "expired", "cancelled"))
	if err == nil {
		err = cmp.Or(d.checkCampaign(ctx, f.Campaign), d.checkOrderCursor(ctx, f.Cursor))
	}
	if err != nil {
		return OrderPage{}, err
	}
	awards, next, err := readPage(f.Page, func(a lottery.Award) string { return a.ID }, func(limit int) ([]lottery.Award, error) {
		page := lottery.Page{Before: f.Cursor, Limit: limit}
		return d.ledger.Orders(ctx, lottery.OrderFilter{Campaign: f.Campaign, Player: f.User, Status: f.Status, Kind: f.Kind, Parked: f.Parked, InDoubt: f.InDoubt, Flag: f.Flag, Page: page})
	})
	page := OrderPage{make([]Order, len(awards)), next}
	for i := 0; err == nil && i < len(awards); i++ {
		page.Orders[i], err = d.describeOrder(ctx, actor, awards[i])
	}
	return page, err
}

// checkOrderCursor keeps a damaged cursor from restarting a list, or ending it early.
func (d *Desk) checkOrderCursor(ctx context.Context, cursor string) error {
	if cursor == "" {
		return nil
	}
	_, err := d.ledger.Order(ctx, cursor)
	if refusal, ok := errors.AsType[*lottery.Refusal](err); ok && refusal.Code == codeNotFound {
		return badCursor()
	}
	return err
}

func (d *Desk) describeOrder(ctx context.Context, actor Actor, w lottery.Award) (order Order, err error) {
	order = Order{
		ID: w.ID, Status: string(w.Status), Attempt: w.Attempt, User: w.Player, Campaign: w.Campaign, Task: w.Task, POI: w.POI,
		District: w.District, Prize: w.Prize, Kind: string(w.Kind), Name: w.Name, Merchant: w.Merchant,
		AmountMinor: w.AmountMinor, Currency: w.Currency, Payout: string(w.Payout), WonAt: w.WonAt.Time(),
	}
	if w.ExpiresAt != 0 {
		order.ExpiresAt = new(w.ExpiresAt.Time())
	}
	if actor.may(seeCodes) {
		order.Code = w.Code
	}
	if w.Currency != "" {
		order.Decimals, err = d.decimalsOf(ctx, w)
	}
	return order, err
}

// decimalsOf asks the revision that granted the award, once for each currency.
func (d *Desk) decimalsOf(ctx context.Context, award lottery.Award) (int, error) {
	if known, ok := d.decimals.Load(award.Currency); ok {
		return known.(int), nil
	}
	revision, err := d.publisher.campaigns.Revision(ctx, award.Campaign, award.Revision)
	if err != nil {
		return 0, err
	}
	currency := revision.Campaign.Currency
	d.decimals.Store(currency.Code, currency.Decimals)
	return currency.Decimals, nil
}
