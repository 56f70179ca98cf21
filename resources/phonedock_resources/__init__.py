"""Icons and translations, as a package so that they travel with every kind of install."""
