package engine

import (
	"encoding/binary"
	"math/rand/v2"
)

// pcgSize is the length of the binary form of a [rand.PCG].
const pcgSize = 20

func marshalPCG(source rand.PCG) [pcgSize]byte {
	data, _ := source.MarshalBinary() // never fails
	return [pcgSize]byte(data)
}

// appendFixed appends a stored form, big-endian. They have fixed sizes, so it cannot fail.
func appendFixed[T storedSetup | storedPosition | storedGame | storedPenalty](data []byte, stored T) []byte {
	data, _ = binary.Append(data, binary.BigEndian, stored)
	return data
}
