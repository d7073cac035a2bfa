package cli

import (
	"bufio"
	"cmp"
	"errors"

	"github.com/redrain/redrain/admin"
)

type accountCommands struct {
	Add    accountAddCommand    `cmd:"" help:"Make an account, and print its password once."`
	List   accountListCommand   `cmd:"" help:"List the accounts."`
	Reset  accountResetCommand  `cmd:"" help:"Give an account a new password, and end its sign-ins."`
	Remove accountRemoveCommand `cmd:"" help:"Remove an account."`
}

type passwordFlags struct {
	Name          string `arg:"" help:"The name to sign in with."`
	PasswordStdin bool   `help:"Read the password from standard input instead of making one."`
}

func (f *passwordFlags) read(e *env) (string, error) {
	if !f.PasswordStdin {
		return "", nil
	}
	lines := bufio.NewScanner(e.stdin)
	if lines.Scan(); lines.Text() == "" {
		return "", cmp.Or(lines.Err(), errors.New("standard input holds no password"))
	}
	return lines.Text(), nil
}

func (f *passwordFlags) print(e *env, c admin.Credentials) error {
	if f.PasswordStdin {
		return e.print(map[string]string{"name": c.Name}, func(t *text) { t.line("Set the password of %s.", c.Name) })
	}
	e.note("Keep this password of %s now: it cannot be shown again.", c.Name)
	return e.print(c, func(t *text) { t.line("%s", c.Password) })
}

type accountAddCommand struct {
	passwordFlags
	Role     string `required:"" enum:"owner,operator,viewer,clerk" placeholder:"ROLE" help:"One of ${enum}."`
	Merchant string `placeholder:"ID" help:"The merchant whose codes a clerk redeems."`
}

func (c *accountAddCommand) Run(e *env) error {
	password, err := c.read(e)
	if err != nil {
		return err
	}
	stores, err := e.openWarily()
	if err != nil {
		return err
	}
	grant := admin.Grant{Name: c.Name, Role: admin.Role(c.Role), Merchant: c.Merchant}
	made, err := stores.Desk.AddAccount(e.ctx, owner(), admin.NewAccount{Grant: grant, Password: password})
	if err != nil {
		return err
	}
	return c.print(e, made)
}

type accountResetCommand struct{ passwordFlags }

func (c *accountResetCommand) Run(e *env) error {
	password, err := c.read(e)
	if err != nil {
		return err
	}
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	made, err := stores.Desk.ResetPassword(e.ctx, owner(), admin.PasswordReset{Ref: admin.Ref{ID: c.Name}, Password: password})
	if err != nil {
		return err
	}
	return c.print(e, made)
}

type accountListCommand struct{}

func (*accountListCommand) Run(e *env) error {
	return show(e, (*admin.Desk).Accounts, func(t *text, list admin.AccountList) {
		t.line("%s.", count(len(list.Accounts), "account"))
		for _, a := range list.Accounts {
			t.line("  %s\t%s\t%s\tmade %s by %s", a.Name, a.Role, cmp.Or(a.Merchant, "-"), moment(a.CreatedAt), a.CreatedBy)
		}
	})
}

type accountRemoveCommand struct {
	Name string `arg:"" help:"The account's name."`
}

func (c *accountRemoveCommand) Run(e *env) error {
	return ask(e, owner(), (*admin.Desk).RemoveAccount, admin.Ref{ID: c.Name}, func(t *text, a admin.Account) { t.line("Removed %s.", a.Name) })
}
