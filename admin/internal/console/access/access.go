// Package access has the pages for signing in, and for accounts and tokens.
package access

import (
	"embed"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/auth"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/internal/limit"
)

//go:embed templates
var templates embed.FS

// Add puts the pages on the site.
func Add(site *page.Site, proxies limit.Proxies) {
	site.AddTemplates(templates)
	addSignIn(site, proxies)
	owner := action.Actor.MayControlAccess
	site.Handle("GET /access", owner, showAccess)
	site.Handle("POST /access", owner, grantAccess)
	site.Handle("POST /access/accounts/{id}/password", owner, resetPassword)
	site.Handle("POST /access/accounts/{id}/remove", owner, removeAccount)
	site.Handle("POST /access/tokens/{id}/revoke", owner, revokeToken)
}

type accessPage struct {
	auth.AccountList
	auth.TokenList
	Merchants page.Options
	Form      *page.Form
	// Secret is shown this once, under SecretTitle.
	Secret, SecretTitle string
}

func loadAccess(v *page.Visit, f *page.Form) (p accessPage, err error) {
	p.Form = f
	if p.AccountList, err = v.Auth.Accounts(v.Ctx, v.Actor); err != nil {
		return p, err
	}
	if p.TokenList, err = v.Auth.Tokens(v.Ctx, v.Actor); err != nil {
		return p, err
	}
	names, err := v.Campaigns.MerchantNames(v.Ctx, v.Actor)
	for _, id := range slices.Sorted(maps.Keys(names)) {
		p.Merchants = append(p.Merchants, page.NewOption(id, strings.Join(names[id], " / ")))
	}
	return p, err
}

func showAccess(v *page.Visit) error { return showAccessWithSecret(v, "", "") }

func showAccessWithSecret(v *page.Visit, title, secret string) error {
	p, err := loadAccess(v, page.NewForm(url.Values{"role": {string(action.Operator)}}))
	if err != nil {
		return err
	}
	p.SecretTitle, p.Secret = title, secret
	return v.Render("access", p)
}

func grantAccess(v *page.Visit) error {
	f := v.Form
	grant := auth.Grant{Name: f.Get("name"), Role: action.Role(f.Get("role")), Merchant: f.Get("merchant"), Store: f.Get("store")}
	title, secret, refusal := addAccountOrToken(v, f.Get("kind"), grant)
	if refusal == nil {
		return showAccessWithSecret(v, title, secret)
	}
	p, err := loadAccess(v, f)
	if err != nil {
		return err
	}
	return v.Reject(refusal, f, "access", p)
}

func addAccountOrToken(v *page.Visit, kind string, grant auth.Grant) (title, secret string, err error) {
	if kind == "token" {
		token, err := v.Auth.AddToken(v.Ctx, v.Actor, grant)
		if refusal, ok := action.AsRefusal(err); ok && refusal.Code == auth.CodeNameTaken {
			refusal.Field = "name"
		}
		return v.T("The token of %s", token.Name), token.Secret, err
	}
	made, err := v.Auth.AddAccount(v.Ctx, v.Actor, auth.NewAccount{Grant: grant})
	return v.T("The password of %s", made.Name), made.Password, err
}

func resetPassword(v *page.Visit) error {
	made, err := v.Auth.ResetPassword(v.Ctx, v.Actor, auth.PasswordReset{Ref: v.Ref()})
	if err != nil {
		return err
	}
	return showAccessWithSecret(v, v.T("The password of %s", made.Name), made.Password)
}

func removeAccount(v *page.Visit) error {
	removed, err := v.Auth.RemoveAccount(v.Ctx, v.Actor, v.Ref())
	if err != nil {
		return err
	}
	return v.Redirect("/access", v.T("%s no longer has access.", removed.Name))
}

func revokeToken(v *page.Visit) error {
	revoked, err := v.Auth.RevokeToken(v.Ctx, v.Actor, v.Ref())
	if err != nil {
		return err
	}
	return v.Redirect("/access", v.T("%s no longer has access.", revoked.Name))
}
