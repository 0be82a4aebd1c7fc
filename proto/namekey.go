package proto

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"github.com/mtibben/confusables"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const brailleBlank = '\u2800'

// Key is equal for names that a reader could take for each other. They differ only
// in case, spacing, invisible characters or letters that look alike.
func (n Name) Key() string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case r == brailleBlank:
			return ' '
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		return r
	}, string(n))
	var key strings.Builder
	for _, r := range norm.NFD.String(cases.Fold().String(norm.NFKC.String(visible))) {
		if r <= unicode.MaxASCII {
			key.WriteString(asciiSkeletons()[r])
		} else {
			key.WriteString(skeleton(r))
		}
	}
	return strings.TrimRight(strings.Join(strings.Fields(key.String()), " "), ". ")
}

// asciiSkeletons are worked out once, because every arrival and every game compares names.
var asciiSkeletons = sync.OnceValue(func() (all []string) {
	for r := range rune(unicode.MaxASCII + 1) {
		all = append(all, skeleton(r))
	}
	return all
})

// skeleton returns the character that r looks like (Unicode's UTS #39). Names ignore
// case, so if r looks like no ASCII character but its capital does, the capital decides.
func skeleton(r rune) string {
	looks := confusables.Skeleton(string(r))
	if capital := confusables.Skeleton(string(unicode.ToUpper(r))); !isASCII(looks) && isASCII(capital) {
		looks = capital
	}
	// A capital I looks like an l, and so an i has to count as one too.
	return strings.ReplaceAll(confusables.Skeleton(strings.ToLower(looks)), "i", "l")
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// Is reports whether the two are the same name.
func (n Name) Is(other Name) bool { return n == other || n.Key() == other.Key() }

// CheckPerson is Check for a name that a person takes. It also refuses names that
// would pass for the lobby, a bot or an unclaimed account.
func (n Name) CheckPerson() error {
	if err := n.Check(); err != nil {
		return err
	}
	switch key := n.Key(); {
	case key == "":
		return errors.New("a name needs a visible character")
	case strings.TrimRight(key, ": ") == HostName.Key():
		return fmt.Errorf("the name %s is the lobby's own", HostName)
	case strings.HasPrefix(key, Name(BotMark).Key()):
		return fmt.Errorf("only a bot's name can start with %s", BotMark)
	case strings.HasPrefix(key, Name(UnclaimedMark).Key()):
		return fmt.Errorf("a name cannot start with %s, which marks the names that nobody has claimed", UnclaimedMark)
	case n.hidesForeignCapital():
		return errors.New("a name cannot mix Latin letters with capitals of another alphabet that look like them")
	}
	return nil
}

// hidesForeignCapital finds the look-alikes that Key cannot: a Greek Ν looks like N,
// but has the key of its lower case, which looks like v.
func (n Name) hidesForeignCapital() bool {
	text := string(n)
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Latin, r) }) &&
		strings.ContainsFunc(text, func(r rune) bool {
			looks := confusables.Skeleton(string(r))
			return unicode.IsUpper(r) && isASCII(looks) && !Name(looks).Is(Name(r))
		})
}
