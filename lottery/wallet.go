package lottery

import (
	"context"
	"database/sql"
	"errors"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Page selects awards, newest first.
type Page struct {
	// Before is the id of the last award of the previous page, or empty.
	Before string
	Limit  int
}

// Awards returns a page of a player's awards.
func (l *Ledger) Awards(ctx context.Context, player string, page Page) ([]Award, error) {
	if player == "" {
		return nil, nil
	}
	return l.Orders(ctx, OrderFilter{Player: player, Page: page})
}

// Award returns one of a player's awards. Another player's is not found.
func (l *Ledger) Award(ctx context.Context, player, id string) (Award, error) {
	var award Award
	err := l.db.GetContext(ctx, &award, tables.Awards.Select()+" WHERE id = ? AND player = ?", id, player)
	if errors.Is(err, sql.ErrNoRows) {
		return award, rules.Refuse(rules.NotFound, "the player has no award %q", id)
	}
	return award.AsOf(l.now()), err
}

// Stack is how many of one item a player holds.
type Stack struct {
	Campaign string `db:"campaign"`
	Prize    string `db:"prize"`
	Count    int64  `db:"wins"`
}

// Items lists a player's stacks.
func (l *Ledger) Items(ctx context.Context, player string) ([]Stack, error) {
	var stacks []Stack
	err := l.db.SelectContext(ctx, &stacks,
		"SELECT campaign, prize, wins FROM standings WHERE player = ? AND kind = ? ORDER BY campaign, prize", player, config.Item)
	return stacks, err
}
