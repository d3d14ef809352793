/* A game never unwinds, and debuggers follow its frame pointers. */
SECTIONS { /DISCARD/ : { *(.eh_frame) } } INSERT AFTER .text;
