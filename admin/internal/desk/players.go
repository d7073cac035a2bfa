package desk

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/redrain/redrain/lottery"
)

// Clue is what a player has told support.
type Clue struct {
	Text string `json:"text" doc:"A player's id, an award's id or a coupon's code."`
}

// PlayerMatch is a player to whom a clue leads.
type PlayerMatch struct {
	User  string `json:"user"`
	Award string `json:"award,omitempty" doc:"The award that the clue names, if it does."`
}

// PlayerMatches may hold several, since one player's id can be another's code.
type PlayerMatches struct {
	Matches []PlayerMatch `json:"matches"`
}

// FindPlayer follows a clue. A player's id is tried to the letter, and without the spaces around it.
func (d *Desk) FindPlayer(ctx context.Context, actor Actor, in Clue) (PlayerMatches, error) {
	if err := cmp.Or(actor.require(view), checkRemark("text", in.Text)); err != nil {
		return PlayerMatches{}, err
	}
	trimmed, matches := strings.TrimSpace(in.Text), []PlayerMatch{}
	for _, user := range slices.Compact([]string{in.Text, trimmed}) {
		record, err := d.ledger.Player(ctx, user)
		if err != nil {
			return PlayerMatches{}, err
		}
		if !record.LastDrawAt.IsZero() || !record.BlockedSince.IsZero() {
			matches = append(matches, PlayerMatch{User: user})
		}
	}
	order, orderErr := d.ledger.Order(ctx, strings.ToUpper(trimmed))
	if orderErr == nil {
		matches = append(matches, PlayerMatch{order.Player, order.ID})
	}
	coupon, couponErr := d.ledger.Coupon(ctx, lottery.Till{Code: trimmed})
	if couponErr == nil {
		matches = append(matches, PlayerMatch{coupon.Player, coupon.ID})
	}
	return PlayerMatches{matches}, cmp.Or(unlessUnknown(orderErr), unlessUnknown(couponErr))
}

func unlessUnknown(err error) error {
	if refusal, ok := AsRefusal(err); ok && refusal.Code == codeNotFound {
		return nil
	}
	return err
}

// TimelineRequest names a player, and a page of their awards.
type TimelineRequest struct {
	User string `query:"user" doc:"Required."`
	Page
}

// Timeline is all that is known of one player. That of a stranger is empty.
type Timeline struct {
	User string `json:"user"`
	lottery.PlayerRecord
	Awards     []OrderProgress `json:"awards" doc:"Newest first."`
	NextCursor *string         `json:"next_cursor"`
}

// Timeline returns a player's record, and where each award on a page stands.
func (d *Desk) Timeline(ctx context.Context, actor Actor, in TimelineRequest) (Timeline, error) {
	if err := cmp.Or(actor.require(view), checkPlayerID(in.User)); err != nil {
		return Timeline{}, err
	}
	page, err := d.Orders(ctx, actor, OrderFilter{User: in.User, Page: in.Page})
	if err != nil {
		return Timeline{}, err
	}
	record, err := d.ledger.Player(ctx, in.User)
	if err != nil {
		return Timeline{}, err
	}
	holds, err := d.ledger.Holds(ctx)
	timeline := Timeline{in.User, record, make([]OrderProgress, len(page.Orders)), page.NextCursor}
	for i := 0; err == nil && i < len(page.Orders); i++ {
		var history OrderHistory
		history, err = d.Order(ctx, actor, Ref{page.Orders[i].ID})
		timeline.Awards[i] = history.progress(holds, !record.BlockedSince.IsZero())
	}
	return timeline, err
}
