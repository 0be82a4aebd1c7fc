package lobby

import (
	"iter"
	"math/rand/v2"
	"strings"
)

// A private room's name is its code. A code has two periods and a name has none, so
// no single typo turns a code into the name of a new public room.
const (
	codeShape      = "???.????.???" // nine random letters, which are 44 bits, and a check letter
	shortCodeShape = "???.??.???"   // what the first release gave out, with no check letter

	// No two of these are easily confused. Their number is prime, which the check needs.
	codeLetters = "23456789abcdefghjkmnpqrstuvwxyz"
)

func isCode(name string) bool { return strings.Contains(name, ".") }

func newCode(random *rand.Rand) string {
	code := []byte(codeShape)
	last := len(code) - 1
	for i, c := range code[:last] {
		if c == '?' {
			code[i] = codeLetters[random.IntN(len(codeLetters))]
		}
	}
	code[last] = checkLetter(string(code[:last]))
	return string(code)
}

// checkLetter weighs each letter by its position, so that it catches any one wrong
// letter and any two that are swapped.
func checkLetter(body string) byte {
	sum := 0
	for i := range len(body) {
		sum += (i + 1) * max(strings.IndexByte(codeLetters, body[i]), 0)
	}
	return codeLetters[sum%len(codeLetters)]
}

func hasShape(code, shape string) bool {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(codeLetters, r) {
			return '?'
		}
		return r
	}, code) == shape && !strings.Contains(code, "?")
}

func passesCheck(code string) bool {
	return hasShape(code, codeShape) && code[len(code)-1] == checkLetter(code[:len(code)-1])
}

// typosOf lists the codes that differ by one letter, or by a swap of two neighbours.
func typosOf(code string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(code) {
			for _, letter := range codeLetters {
				if !yield(code[:i] + string(letter) + code[i+1:]) {
					return
				}
			}
			if i > 0 && !yield(code[:i-1]+code[i:i+1]+code[i-1:i]+code[i+1:]) {
				return
			}
		}
	}
}
