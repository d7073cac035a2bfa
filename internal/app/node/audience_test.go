package node_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/app/cluster"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/dev/apptest"
)

func TestAForwardedDrawNeedsTheAudienceToo(t *testing.T) {
	settings := member("")
	settings.TokenAudience = "rain"
	n := apptest.Start(t, settings).OpenTown()
	otherNode := settings.Cluster.Secret.Client()
	defer otherNode.CloseIdleConnections()
	for audience, want := range map[string]int{"rain": 200, "shop": 401, "": 401} {
		signed, err := token.NewKeyring(apptest.Secret, "", n.Now).WithAudience(audience).Sign(token.Player{ID: "ann"}, time.Hour)
		apptest.Must(t, err)
		draw, err := http.NewRequestWithContext(t.Context(), http.MethodPost, n.URL+cluster.DrawsPath, strings.NewReader(apptest.DrawA))
		apptest.Must(t, err)
		draw.Header = http.Header{"Authorization": {"Bearer " + signed}, "Idempotency-Key": {"k"}}
		response, err := otherNode.Do(draw)
		apptest.Must(t, err)
		apptest.Must(t, response.Body.Close())
		if response.StatusCode != want {
			t.Errorf("a token for %q gets %d, want %d", audience, response.StatusCode, want)
		}
	}
}
