package cluster

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
)

// protocol changes only when two releases could no longer understand each other. The
// release that changes it lists the old one too.
const protocol = "lolgrid-cluster/1"

var errStranger = errors.New("it is not a host of this database")

// newTLS serves both ends of a link. Every host derives the same key from the secret,
// and talks only to a holder of that key.
func newTLS(secret []byte) (*tls.Config, error) {
	seed := sha256.Sum256(secret)
	key := ed25519.NewKeyFromSeed(seed[:])
	template := new(x509.Certificate)
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	return &tls.Config{
		MinVersion: tls.VersionTLS13, NextProtos: []string{protocol}, SessionTicketsDisabled: true,
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		ClientAuth:   tls.RequireAnyClientCert,

		InsecureSkipVerify: true, //nolint:gosec // No authority signs the key, so VerifyConnection compares it.
		VerifyConnection: func(state tls.ConnectionState) error {
			if theirs, ok := state.PeerCertificates[0].PublicKey.(ed25519.PublicKey); !ok || !theirs.Equal(key.Public()) {
				return errStranger
			}
			return nil
		},
	}, nil
}
