package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// A file is a header, a body and a checksum. Its numbers are big-endian.
//
//	magic    8 bytes
//	version  1 byte
//	size     4 bytes, of the body
//	body
//	checksum 4 bytes, the CRC-32 of all the above
const (
	magic   = "LOLGRID\x00"
	version = 2

	headerSize   = len(magic) + 1 + 4
	checksumSize = 4
	maxBodySize  = 4 << 20
)

// The faults that a file can have.
var (
	errNotReplay = errors.New("this is not a lolgrid replay")
	errNewer     = errors.New("the replay is from a newer version of lolgrid")
	errCutShort  = errors.New("the replay is cut short")
	errChecksum  = errors.New("the replay is damaged: its checksum does not match")
	errTooLarge  = errors.New("the replay is too large")
	errInvalid   = errors.New("the replay is damaged")
)

// MarshalBinary returns the replay as a file. It refuses what [Read] would refuse,
// except that it shortens a name that is too long.
func (r *Replay) MarshalBinary() ([]byte, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	body, err := r.encode()
	if err != nil {
		return nil, err
	}
	if len(body) > maxBodySize {
		return nil, errTooLarge
	}
	return wrap(version, body), nil
}

// Read reads a replay file. Whatever the source holds, it takes no more than about 4 MiB from it.
func Read(source io.Reader) (*Replay, error) {
	file, err := io.ReadAll(io.LimitReader(source, int64(headerSize+maxBodySize+checksumSize+1)))
	if err != nil {
		return nil, fmt.Errorf("cannot read the replay: %w", err)
	}
	body, err := unwrap(file)
	if err != nil {
		return nil, err
	}
	decode := decodeV2
	if file[len(magic)] < 2 {
		decode = decodeV1
	}
	r, err := decode(body)
	if err != nil {
		return nil, err
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	return r, nil
}

func wrap(version byte, body []byte) []byte {
	file := append([]byte(magic), version)
	file = binary.BigEndian.AppendUint32(file, uint32(len(body)))
	file = append(file, body...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
}

func unwrap(file []byte) (body []byte, err error) {
	switch {
	case len(file) == 0:
		return nil, fmt.Errorf("%w: the file is empty", errNotReplay)
	case !bytes.HasPrefix([]byte(magic), file[:min(len(file), len(magic))]):
		return nil, errNotReplay
	case len(file) < headerSize:
		return nil, errCutShort
	case file[len(magic)] > version:
		return nil, fmt.Errorf("%w: it has format %d, and this one reads up to %d", errNewer, file[len(magic)], version)
	}
	size := binary.BigEndian.Uint32(file[len(magic)+1:])
	if size > maxBodySize {
		return nil, fmt.Errorf("%w: the limit is %d MiB", errTooLarge, maxBodySize>>20)
	}
	end := headerSize + int(size)
	switch {
	case len(file) < end+checksumSize:
		return nil, errCutShort
	case binary.BigEndian.Uint32(file[end:]) != crc32.ChecksumIEEE(file[:end]):
		return nil, errChecksum
	case len(file) > end+checksumSize:
		return nil, fmt.Errorf("%w: other data follows it", errInvalid)
	}
	return file[headerSize:end], nil
}
