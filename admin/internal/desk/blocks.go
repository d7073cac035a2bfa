package desk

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
	return d.setBlocked(ctx, actor, "player.block", in.User, true)
}

// Unblock lets a player draw and collect again.
func (d *Desk) Unblock(ctx context.Context, actor Actor, in PlayerRef) (Outcome, error) {
	return d.setBlocked(ctx, actor, "player.unblock", in.User, false)
}

func (d *Desk) setBlocked(ctx context.Context, actor Actor, action, player string, blocked bool) (result Outcome, err error) {
	if err := cmp.Or(actor.require(operate), checkPlayerID(player)); err != nil {
		return result, err
	}
	err = d.record(ctx, actor, deed{operate, action, player}, func() (effect, error) {
		result.Changed, err = d.ledger.SetBlocked(ctx, player, blocked)
		return flipped("blocked", blocked, result.Changed), err
	})
	return result, err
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
