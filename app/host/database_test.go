package host

import (
	"os"
	"testing"

	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/app/store/storetest"
)

func TestPostgresHostsShowOneKey(t *testing.T) {
	config := testConfig(t)
	config.Database, config.Data = storetest.Postgres(t), t.TempDir()
	hostKey := func() string { return gossh.FingerprintSHA256(onLoopback(t, config).ssh.HostSigners[0].PublicKey()) }
	if first, second := hostKey(), hostKey(); first != second {
		t.Errorf("the hosts show %s and %s", first, second)
	}
	if files, _ := os.ReadDir(config.Data); len(files) > 0 {
		t.Errorf("the data folder holds %v", files)
	}
}
