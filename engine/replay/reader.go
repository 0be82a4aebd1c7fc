package replay

import "encoding/binary"

// reader takes values off the front of data. Once one is missing, failed is set
// and the values mean nothing, so a caller need check only at the end.
type reader struct {
	data   []byte
	failed bool
}

func (r *reader) uvarint() uint64 {
	value, size := binary.Uvarint(r.data)
	if size <= 0 {
		r.failed = true
		return 0
	}
	r.data = r.data[size:]
	return value
}

// take always returns size bytes.
func (r *reader) take(size int) []byte {
	if size > len(r.data) {
		r.failed = true
		return make([]byte, size)
	}
	taken := r.data[:size]
	r.data = r.data[size:]
	return taken
}

// field reads what appendField wrote.
func (r *reader) field() []byte {
	size := r.uvarint()
	if size > uint64(len(r.data)) {
		r.failed = true
		return nil
	}
	return r.take(int(size))
}

// appendField writes a size and then that many bytes.
func appendField(data, field []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(field))), field...)
}

// readHead reads what appendHead wrote.
func readHead[H headV1 | gameHead | trackHead](r *reader) (head H) {
	_, _ = binary.Decode(r.take(binary.Size(head)), binary.BigEndian, &head) // cannot fail: the size is right
	return head
}

// appendHead writes the fields of a struct, big-endian.
func appendHead[H gameHead | trackHead](data []byte, head H) []byte {
	data, _ = binary.Append(data, binary.BigEndian, head) // cannot fail: a head has a fixed size
	return data
}
