package apptest

import (
	"github.com/redrain/redrain/admin"
)

// Password is that of every account that SignInLink makes.
const Password = "a password for tests"

// SignInLink makes an account, and returns an address that signs it in to the console, once.
func (n *Node) SignInLink(grant admin.Grant) string {
	n.t.Helper()
	desk := n.Stores().Desk
	_, err := desk.AddAccount(n.t.Context(), Owner(), admin.NewAccount{Grant: grant, Password: Password})
	Must(n.t, err)
	key, err := desk.LinkKey(n.t.Context(), Owner(), admin.Ref{ID: grant.Name})
	Must(n.t, err)
	return n.URL + "/admin/enter?key=" + key
}
