from tempered_rbm.tables.reading import read_dataset


def read_data(path, **options):
    """The units of the rows that training would learn from."""
    found = read_dataset(path, **options)
    return found.values[found.rows_to_learn()]
