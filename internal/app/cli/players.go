package cli

import (
	"context"
	"fmt"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/lottery"
)

type blockCommand struct {
	Users []string `arg:"" optional:"" sep:"none" name:"user" help:"Players' ids. Without any, the list is printed."`
}

func (*blockCommand) Help() string { return examples("block player-17 player-42", "block") }

func (c *blockCommand) Run(e *env) error {
	if len(c.Users) > 0 {
		return e.setBlocked(c.Users, (*admin.Desk).Block, "Blocked")
	}
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	blocks, err := stores.Ledger.Blocks(e.ctx)
	if err != nil {
		return err
	}
	return e.print(map[string][]lottery.Block{"blocked": blocks}, func(t *text) {
		t.line("%s blocked.", count(len(blocks), "player"))
		for _, block := range blocks {
			t.line("  %q\tsince %s", block.Player, moment(block.Since))
		}
	})
}

type unblockCommand struct {
	Users []string `arg:"" sep:"none" name:"user" help:"Players' ids."`
}

func (*unblockCommand) Help() string { return examples("unblock player-17") }

func (c *unblockCommand) Run(e *env) error {
	return e.setBlocked(c.Users, (*admin.Desk).Unblock, "Unblocked")
}

func (e *env) setBlocked(users []string, set func(*admin.Desk, context.Context, admin.Actor, admin.PlayerRef) (admin.Outcome, error), verb string) error {
	for _, user := range users {
		if !lottery.ValidID(user) {
			return fmt.Errorf("%.40q cannot be a player's id, which is text of 1 to 128 bytes", user)
		}
	}
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	changes := 0
	for _, user := range users {
		outcome, err := set(stores.Desk, e.ctx, e.actor, admin.PlayerRef{User: user})
		if err != nil {
			return err
		}
		if outcome.Changed {
			changes++
		}
	}
	return e.print(map[string]int{"changed": changes, "unchanged": len(users) - changes}, func(t *text) {
		t.line("%s %s; %d unchanged.", verb, count(changes, "player"), len(users)-changes)
	})
}

type eraseCommand struct {
	User string `arg:"" help:"The player's id."`
}

func (*eraseCommand) Help() string {
	return "Their awards stay in the books, under an alias, and their limits start again from zero. " +
		"A player who is blocked, or is still owed cash, is refused.\n\n" + examples("erase ann")
}

func (c *eraseCommand) Run(e *env) error {
	return ask(e, (*admin.Desk).Erase, admin.PlayerRef{User: c.User}, func(t *text, erased admin.Erased) {
		switch {
		case !erased.Changed:
			t.line("Nothing is known of that player. Capitals and spaces count.")
			return
		case erased.Awards == 0:
			t.line("Erased the player.")
		default:
			t.line("Erased the player. The books keep %s, under %s.", count(erased.Awards, "award"), erased.Alias)
		}
		t.line("Their limits start again from zero. To keep them from winning again, block them.")
	})
}
