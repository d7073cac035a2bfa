package cli

import (
	"context"
	"os/user"

	"github.com/redrain/redrain/admin"
)

// owner is whoever runs the command: with the database at hand, they can do anything.
func owner() admin.Actor {
	actor := admin.Actor{Name: "command line", Role: admin.Owner, Via: admin.ViaCommand}
	if account, err := user.Current(); err == nil && account.Username != "" {
		actor.Name = account.Username
	}
	return actor
}

// ask puts one request to the desk, and prints the answer. So a command's JSON
// is that of the admin API.
func ask[In, Out any](e *env, actor admin.Actor, method func(*admin.Desk, context.Context, admin.Actor, In) (Out, error), in In, describe func(*text, Out)) error {
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	out, err := method(stores.Desk, e.ctx, actor, in)
	if err != nil {
		return err
	}
	return e.print(out, func(t *text) { describe(t, out) })
}

// show is ask for a method that takes nothing.
func show[Out any](e *env, method func(*admin.Desk, context.Context, admin.Actor) (Out, error), describe func(*text, Out)) error {
	return ask(e, owner(), func(d *admin.Desk, ctx context.Context, actor admin.Actor, _ struct{}) (Out, error) {
		return method(d, ctx, actor)
	}, struct{}{}, describe)
}

// pageFlags are those of every list.
type pageFlags struct {
	Limit  int    `default:"50" help:"How many to list, up to 1,000."`
	Cursor string `placeholder:"ID" help:"Go on where an earlier list ended."`
}

func (f pageFlags) page() admin.Page { return admin.Page{Cursor: f.Cursor, Limit: f.Limit} }

func describeMore(t *text, next *string) {
	if next != nil {
		t.line("There are more: add --cursor %s", *next)
	}
}
