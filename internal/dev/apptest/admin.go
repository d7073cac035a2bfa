package apptest

import (
	"crypto/rand"
	"net/http"
	"sync"

	"github.com/redrain/redrain/admin"
)

// Owner acts in tests as the command line does.
func Owner() admin.Actor { return admin.Actor{Name: "test", Role: admin.Owner, Via: admin.ViaCommand} }

// AdminToken makes a token, and returns its secret.
func (n *Node) AdminToken(grant admin.Grant) string {
	n.t.Helper()
	token, err := n.Stores().Desk.AddToken(n.t.Context(), Owner(), grant)
	Must(n.t, err)
	return token.Secret
}

// Admin returns a client of the admin API with a new token. Its targets are whole paths.
func (n *Node) Admin(grant admin.Grant) *Client {
	n.t.Helper()
	return n.AdminWith(n.AdminToken(grant))
}

// AdminWith returns a client of the admin API that sends a token, or with "" none.
func (n *Node) AdminWith(token string) *Client {
	c := &Client{URL: n.URL, t: n.t, http: n.http, description: n.adminDescription}
	if token != "" {
		c.headers = []string{"Authorization: Bearer " + token}
	}
	return c
}

// describeAdmin reads the description at first need, with a token of its own.
func (n *Node) describeAdmin() func() (*description, error) {
	return sync.OnceValues(func() (*description, error) {
		token := n.AdminToken(admin.Grant{Name: "apptest-" + rand.Text(), Role: admin.Viewer})
		return fetchDescription(n.http, n.URL+"/admin/api/openapi.json", token)
	})
}

// Post sends a POST.
func (c *Client) Post(target, body string, headers ...string) Answer {
	c.t.Helper()
	return c.Do(http.MethodPost, target, body, headers...)
}
