package cli

import "github.com/redrain/redrain/admin"

type eraseCommand struct {
	User string `arg:"" help:"The player's id."`
}

func (*eraseCommand) Help() string {
	return "Their awards stay in the books, under an alias, and their limits start again from zero. " +
		"A player who is blocked, or is still owed cash, is refused.\n\n" + examples("erase ann")
}

func (c *eraseCommand) Run(e *env) error {
	return ask(e, owner(), (*admin.Desk).Erase, admin.PlayerRef{User: c.User}, func(t *text, erased admin.Erased) {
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
