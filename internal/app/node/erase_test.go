package node_test

import (
	"bytes"
	"io"
	"regexp"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/redis/go-redis/v9"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

// allRows unpacks a backup, in which text stands as it is.
func allRows(t *testing.T, n *apptest.Node) []byte {
	file := backUp(t, n.Settings)
	unpacker, err := zstd.NewReader(bytes.NewReader(file[12 : len(file)-32]))
	apptest.Must(t, err)
	defer unpacker.Close()
	rows, err := io.ReadAll(unpacker)
	apptest.Must(t, err)
	return rows
}

func TestAnErasedPlayerIsInNoTableAndNoKey(t *testing.T) {
	t.Parallel()
	const leaver = "leaver-7"
	body, trace := `{"user":"`+leaver+`"}`, regexp.MustCompile(".{0,60}"+leaver)
	eachTarget(t, "", func(t *testing.T, settings node.Settings) {
		keys := func() []string { return nil }
		if settings.DatabaseURL != "" {
			server := testrig.StartRedis(t)
			client := redis.NewClient(&redis.Options{Addr: server.Address})
			defer client.Close()
			settings.Cluster.RedisURL, keys = server.URL(), func() []string { return client.Keys(t.Context(), "*"+leaver+"*").Val() }
		}
		n := playEveryPrize(t, settings)
		c := reader(n)
		cash := n.Draw(leaver, leaver+"-1", drawIn("cash")).Text("id")
		code := n.Draw(leaver, leaver+"-2", drawIn("cups")).Text("award.code")
		n.Draw(leaver, leaver+"-3", drawIn("air")).Want(200, `{"result":"missed"}`)
		c.Post("/admin/api/players/block", body).Want(200, `{}`)
		c.Post("/admin/api/players/erase", body).Refused(409, "wrong_state", "unblock")
		c.Post("/admin/api/players/unblock", body).Want(200, `{}`)
		c.Post("/admin/api/players/erase", body).Refused(409, "wrong_state", cash)
		c.Post("/admin/api/payouts/hold", `{"reason":"\"`+leaver+`\" asks"}`).Want(200, `{}`)
		c.Post("/admin/api/orders/"+cash+"/cancel", `{"reason":"line\n`+leaver+` left"}`).Want(200, `{}`)
		_, err := n.Stores().Desk.AfterRestore(t.Context(), apptest.Owner(), admin.Restoration{}) // Redis's keys are now of an earlier epoch
		apptest.Must(t, err)
		books := c.Get("/admin/api/campaigns/spring/books").Body
		if !trace.Match(allRows(t, n)) || settings.DatabaseURL != "" && len(keys()) == 0 {
			t.Fatal("the test cannot see the player")
		}
		if settings.DatabaseURL != "" {
			without := n.Settings
			without.Cluster.RedisURL = ""
			stores, err := node.OpenStores(t.Context(), without)
			apptest.Must(t, err)
			_, err = stores.Desk.Erase(t.Context(), apptest.Owner(), admin.PlayerRef{User: leaver})
			apptest.Must(t, stores.Close())
			wantError(t, err, "the same --redis")
		}

		alias := c.Post("/admin/api/players/erase", body).Want(200, `{"changed":true,"awards":2}`).Text("alias")
		if left := trace.FindAll(allRows(t, n), -1); len(left)+len(keys()) > 0 {
			t.Errorf("left: %q and %q", left, keys())
		}
		c.Get("/admin/api/audit?subject="+alias).Want(200, `{"entries":[{"action":"player.erase","after":{"awards":2}},{"action":"player.unblock"},{"action":"player.block"}]}`)
		c.Get("/admin/api/campaigns/spring/books").Want(200, books)
		n.Get("/v1/me/awards", apptest.Bearer(leaver)).Want(200, `{"awards":[]}`)
		c.Post("/admin/api/coupons/redeem", `{"code":"`+code+`"}`).Want(200, `{"user":"`+alias+`"}`)
		c.Post("/admin/api/players/erase", body).Want(200, `{"changed":false}`)
		verify(t, n)
	})
}
