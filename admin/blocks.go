package admin

import (
	"cmp"
	"context"
	"encoding/base64"

	"github.com/redrain/redrain/lottery"
)

// PlayerRef names a player. It goes in a body, since an id may hold any text.
type PlayerRef struct {
	User string `json:"user"`
}

// Block keeps a player from drawing, and from collecting through WeChat.
func (d *Desk) Block(ctx context.Context, actor Actor, in PlayerRef) (Outcome, error) {
	return d.blockOrUnblock(ctx, actor, in.User, true)
}

// Unblock lets a player draw and collect again.
func (d *Desk) Unblock(ctx context.Context, actor Actor, in PlayerRef) (Outcome, error) {
	return d.blockOrUnblock(ctx, actor, in.User, false)
}

func (d *Desk) blockOrUnblock(ctx context.Context, actor Actor, user string, blocked bool) (Outcome, error) {
	if err := cmp.Or(actor.require(operate), checkPlayerID(user)); err != nil {
		return Outcome{}, err
	}
	changed, err := d.SetBlocked(ctx, actor, user, blocked)
	return Outcome{Changed: changed}, err
}

// SetBlocked keeps a player from drawing, or lets them again.
func (d *Desk) SetBlocked(ctx context.Context, actor Actor, player string, blocked bool) (changed bool, err error) {
	action := "player.unblock"
	if blocked {
		action = "player.block"
	}
	err = d.record(ctx, actor, deed{operate, action, player}, func() (effect, error) {
		changed, err = d.ledger.SetBlocked(ctx, player, blocked)
		return flipped("blocked", blocked, changed), err
	})
	return changed, err
}

// BlockPage is a part of the block list, by player.
type BlockPage struct {
	Blocked    []lottery.Block `json:"blocked"`
	NextCursor *string         `json:"next_cursor"`
}

// Blocks lists the players who are blocked.
func (d *Desk) Blocks(ctx context.Context, actor Actor, page Page) (BlockPage, error) {
	if err := actor.require(view); err != nil {
		return BlockPage{}, err
	}
	after, err := base64.RawURLEncoding.DecodeString(page.Cursor)
	if err != nil || page.Cursor != "" && !lottery.ValidID(string(after)) {
		return BlockPage{}, badCursor()
	}
	cursorOf := func(b lottery.Block) string { return base64.RawURLEncoding.EncodeToString([]byte(b.Player)) }
	blocks, next, err := readPage(Page{Limit: page.Limit}, cursorOf, func(limit int) ([]lottery.Block, error) {
		return d.ledger.BlocksAfter(ctx, string(after), limit)
	})
	return BlockPage{blocks, next}, err
}
