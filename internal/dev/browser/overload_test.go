package browser

import (
	"testing"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig/browser"
)

func TestAnOperatorForcesAnOverloadStep(t *testing.T) {
	t.Parallel()
	n, b := apptest.Start(t, node.Settings{}).OpenTown(), browser.Start(t)
	b.Open(n.SignInLink(admin.Grant{Name: "olga", Role: admin.Operator}))
	b.Open(n.URL + "/admin/status")
	b.Follow("#overload [value=older-counts]")
	b.See("#overload .notice", "olga has forced this step on all servers: Older counts")
	b.Survey("status-overload")
	b.Follow("#overload [value=auto]")
	b.See("#overload [aria-pressed=true]", "Follow the load")
}
