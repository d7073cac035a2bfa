package testrig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/redrain/redrain/internal/sqldb"
)

const galeraLibrary = "/usr/lib/galera/libgalera_smm.so"

// What a member keeps of its cluster between runs.
const (
	savedState = `version: 2.1
uuid: 11111111-1111-1111-1111-111111111111
seqno: 0
`
	savedView = `my_uuid: a000000%d-0000-1000-8000-000000000000
#vwbeg
view_id: 3 a0000000-0000-1000-8000-000000000000 1
bootstrap: 0
member: a0000000-0000-1000-8000-000000000000 0
member: a0000001-0000-1000-8000-000000000000 0
member: a0000002-0000-1000-8000-000000000000 0
#vwend
`
)

// Galera is a MariaDB cluster of three members on loopback. It has the
// default time-outs, so it notices a death as late as a real one does.
type Galera struct{ Members [3]*MariaDB }

var sharedGalera = sync.OnceValues(func() (*Galera, error) {
	g := &Galera{}
	AtExit(g.remove)
	return g, g.start()
})

// SharedGalera returns the package's cluster, which a test must leave unharmed.
func SharedGalera(t testing.TB) *Galera {
	t.Helper()
	return Server(t, "Galera", sharedGalera)
}

// StartGalera starts a cluster for one test.
func StartGalera(t testing.TB) *Galera {
	t.Helper()
	return Server(t, "Galera", func() (*Galera, error) {
		g := &Galera{}
		t.Cleanup(g.remove)
		return g, g.start()
	})
}

// start lets the members believe that they have been a cluster before. They then
// start side by side, with the same empty state, and none needs a transfer.
func (g *Galera) start() error {
	if _, err := os.Stat(galeraLibrary); err != nil {
		return fmt.Errorf("%w: %w", exec.ErrNotFound, err)
	}
	var peers []string
	for i := range g.Members {
		peer, err := g.prepare(i)
		if err != nil {
			return err
		}
		peers = append(peers, peer)
	}
	for _, m := range g.Members {
		if err := m.start("--wsrep-cluster-address=gcomm://" + strings.Join(peers, ",")); err != nil {
			return err
		}
	}
	return g.awaitSynced()
}

func (g *Galera) awaitSynced() error {
	for _, m := range g.Members {
		db, err := sqldb.OpenMySQL(m.url("information_schema"))
		if err != nil {
			return err
		}
		err = m.Await(func() error {
			var name, state string
			if err := db.QueryRowContext(context.Background(), "SHOW STATUS LIKE 'wsrep_local_state_comment'").Scan(&name, &state); err != nil || state == "Synced" {
				return err
			}
			return errors.New("the member is " + state)
		})
		if err := errors.Join(err, db.Close()); err != nil {
			return err
		}
	}
	return nil
}

// prepare makes a member's folder, and returns the address at which the others reach it.
func (g *Galera) prepare(member int) (peer string, _ error) {
	groupPort, groupErr := FreePort()
	catchUpPort, err := FreePort()
	if err := errors.Join(groupErr, err); err != nil {
		return "", err
	}
	peer = "127.0.0.1:" + groupPort
	// MariaDB can leave an applier waiting for a local commit that waits for it, until the server's lock time-out.
	m, err := prepareMariaDB("", "", append([]string{
		"--wsrep-on", "--wsrep-provider=" + galeraLibrary, "--wsrep-node-address=" + peer, fmt.Sprint("--wsrep-node-name=member", member),
		"--wsrep-provider-options=gcache.size=16M;gmcast.listen_addr=tcp://" + peer + ";ist.recv_addr=127.0.0.1:" + catchUpPort,
		"--wsrep-slave-threads=8", "--innodb-lock-wait-timeout=1",
		"--wsrep-sst-method=skip", "--binlog-format=ROW", "--innodb-autoinc-lock-mode=2", "--innodb-buffer-pool-size=64M",
	}, cheapTables...)...)
	if g.Members[member] = m; err != nil {
		return "", err
	}
	data := filepath.Join(m.dir, "data")
	return peer, errors.Join(
		os.Mkdir(filepath.Join(data, "mysql"), 0o700),
		os.WriteFile(filepath.Join(data, "grastate.dat"), []byte(savedState), 0o600),
		os.WriteFile(filepath.Join(data, "gvwstate.dat"), fmt.Appendf(nil, savedView, member), 0o600),
	)
}

func (g *Galera) remove() {
	for _, m := range g.Members {
		if m != nil {
			m.Remove()
		}
	}
}

// GaleraDatabase is one test's database on a cluster.
type GaleraDatabase struct {
	cluster *Galera
	name    string
}

// NewDatabase makes an empty database.
func (g *Galera) NewDatabase(t testing.TB) GaleraDatabase {
	t.Helper()
	d := GaleraDatabase{g, databaseName()}
	must(t, g.Members[0].Exec("CREATE DATABASE "+d.name))
	for _, m := range g.Members[1:] {
		must(t, m.Exec("SELECT 1")) // waits until it has the database
	}
	return d
}

// URL lists some members, in that order.
func (d GaleraDatabase) URL(members ...int) string {
	var hosts []string
	for _, member := range members {
		hosts = append(hosts, d.cluster.Members[member].Address)
	}
	return "mysql://root@" + strings.Join(hosts, ",") + "/" + d.name
}
