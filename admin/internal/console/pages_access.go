package console

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/redrain/redrain/admin/internal/desk"
)

func accessPages() []page {
	owner := desk.Actor.MayControlAccess
	return []page{
		{"GET /access", owner, showAccess},
		{"POST /access", owner, grantAccess},
		{"POST /access/accounts/{id}/password", owner, resetPassword},
		{"POST /access/accounts/{id}/remove", owner, removeAccount},
		{"POST /access/tokens/{id}/revoke", owner, revokeToken},
		{"GET /audit", desk.Actor.MayView, showAudit},
	}
}

type accessPage struct {
	desk.AccountList
	desk.TokenList
	Merchants []option
	Form      *form
	// Secret is shown this once, under SecretTitle.
	Secret, SecretTitle string
}

func (v *visit) accessPage(f *form) (p accessPage, err error) {
	p.Form = f
	if p.AccountList, err = v.desk.Accounts(v.ctx, v.actor); err != nil {
		return p, err
	}
	if p.TokenList, err = v.desk.Tokens(v.ctx, v.actor); err != nil {
		return p, err
	}
	names, err := v.desk.MerchantNames(v.ctx, v.actor)
	for _, id := range slices.Sorted(maps.Keys(names)) {
		p.Merchants = append(p.Merchants, option{id, strings.Join(names[id], " / ")})
	}
	return p, err
}

func showAccess(v *visit) error { return v.reveal("", "") }

func (v *visit) reveal(title, secret string) error {
	p, err := v.accessPage(newForm(url.Values{"role": {string(desk.Operator)}}))
	if err != nil {
		return err
	}
	p.SecretTitle, p.Secret = title, secret
	return v.render("access", p)
}

func grantAccess(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	title, secret, refusal := v.grant(f.Get("kind"), desk.Grant{Name: f.Get("name"), Role: desk.Role(f.Get("role")), Merchant: f.Get("merchant")})
	if refusal == nil {
		return v.reveal(title, secret)
	}
	p, err := v.accessPage(f)
	if err != nil {
		return err
	}
	return v.reject(refusal, f, "access", p)
}

func (v *visit) grant(kind string, grant desk.Grant) (title, secret string, err error) {
	if kind == "token" {
		token, err := v.desk.AddToken(v.ctx, v.actor, grant)
		if refusal, ok := desk.AsRefusal(err); ok && refusal.Code == "name_taken" {
			err = &desk.Refusal{Code: refusal.Code, Field: "name", Detail: "name is taken; choose another"}
		}
		return v.T("The token of %s", token.Name), token.Secret, err
	}
	made, err := v.desk.AddAccount(v.ctx, v.actor, desk.NewAccount{Grant: grant})
	return v.T("The password of %s", made.Name), made.Password, err
}

func resetPassword(v *visit) error {
	made, err := v.desk.ResetPassword(v.ctx, v.actor, desk.PasswordReset{Ref: v.ref()})
	if err != nil {
		return err
	}
	return v.reveal(v.T("The password of %s", made.Name), made.Password)
}

func removeAccount(v *visit) error {
	removed, err := v.desk.RemoveAccount(v.ctx, v.actor, v.ref())
	if err != nil {
		return err
	}
	return v.redirect("/access", v.T("%s no longer has access.", removed.Name))
}

func revokeToken(v *visit) error {
	revoked, err := v.desk.RevokeToken(v.ctx, v.actor, v.ref())
	if err != nil {
		return err
	}
	return v.redirect("/access", v.T("%s no longer has access.", revoked.Name))
}
