package cli

import (
	"cmp"

	"github.com/redrain/redrain/admin"
)

type adminCommands struct {
	Account accountCommands `cmd:"" help:"Accounts for the console."`
	Token   struct {
		Add    adminTokenAddCommand    `cmd:"" help:"Make a token, and print it once."`
		List   adminTokenListCommand   `cmd:"" help:"List the tokens that work."`
		Revoke adminTokenRevokeCommand `cmd:"" help:"End a token at once."`
	} `cmd:"" help:"Tokens for the admin API."`
}

type adminTokenAddCommand struct {
	Name     string `arg:"" help:"Who or what uses it, for the record."`
	Role     string `required:"" enum:"owner,operator,viewer,clerk,payer" placeholder:"ROLE" help:"One of ${enum}."`
	Merchant string `placeholder:"ID" help:"The merchant whose codes a clerk redeems."`
}

func (c *adminTokenAddCommand) Run(e *env) error {
	if _, err := e.openWarily(); err != nil {
		return err
	}
	grant := admin.Grant{Name: c.Name, Role: admin.Role(c.Role), Merchant: c.Merchant}
	return ask(e, owner(), (*admin.Desk).AddToken, grant, func(t *text, token admin.NewToken) {
		e.note("Keep this token of %s now: it cannot be shown again.", token.Name)
		t.line("%s", token.Secret)
	})
}

type adminTokenListCommand struct{}

func (*adminTokenListCommand) Run(e *env) error {
	return show(e, (*admin.Desk).Tokens, func(t *text, list admin.TokenList) {
		t.line("%s.", count(len(list.Tokens), "token"))
		for _, token := range list.Tokens {
			t.line("  %s\t%s\t%s\tmade %s by %s", token.Name, token.Role, cmp.Or(token.Merchant, "-"), moment(token.CreatedAt), token.CreatedBy)
		}
	})
}

type adminTokenRevokeCommand struct {
	Name string `arg:"" help:"The token's name."`
}

func (c *adminTokenRevokeCommand) Run(e *env) error {
	return ask(e, owner(), (*admin.Desk).RevokeToken, admin.Ref{ID: c.Name}, func(t *text, token admin.Token) {
		t.line("Revoked %s.", token.Name)
	})
}
