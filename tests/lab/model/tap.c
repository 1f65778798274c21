// SPDX-License-Identifier: GPL-2.0
/* Sits between ib_core and the driver, to count calls and to make the driver slow, mute or stuck. */
#include "model.h"

static int (*driver_hw_stats)(struct ib_device *, struct rdma_hw_stats *, u32, int);

static struct chip *chip_behind(struct ib_device *device)
{
	return chip_of(dd_from_ibdev(device)->pcidev);
}

void tally_mad(struct chip *chip, const struct ib_mad_hdr *header)
{
	u64 kind = (u64)header->base_version << 32 | (u64)header->mgmt_class << 24 | header->method << 16 |
		   be16_to_cpu(header->attr_id);
	int n = 0;

	spin_lock_irq(&chip->lock);
	while (!WARN_ON_ONCE(n == MAX_MAD_KINDS - 1) && chip->mads[n].count && chip->mads[n].kind != kind)
		n++;
	chip->mads[n].kind = kind;
	chip->mads[n].count++;
	spin_unlock_irq(&chip->lock);
}

/* A looped-back reply comes through here too, and is left alone. */
static bool is_in_fault_scope(struct chip *chip, const struct ib_mad_hdr *header)
{
	if (header->base_version != OPA_MGMT_BASE_VERSION || header->method & IB_MGMT_METHOD_RESP)
		return false;
	if (header->mgmt_class == IB_MGMT_CLASS_PERF_MGMT)
		return chip->knob.fault_scope & FAULT_PMA;
	return header->mgmt_class == IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE && chip->knob.fault_scope & FAULT_SMA;
}

static int process_mad(struct ib_device *device, int flags, u32 port, const struct ib_wc *completion,
		       const struct ib_grh *grh, const struct ib_mad *in, struct ib_mad *out,
		       size_t *out_size, u16 *out_pkey_index)
{
	struct chip *chip = chip_behind(device);
	bool faulty = is_in_fault_scope(chip, &in->mad_hdr);
	int result;

	tally_mad(chip, &in->mad_hdr);
	if (faulty)
		wait_event_timeout(chip->unstuck, !chip->knob.mad_delay_ms, msecs_to_jiffies(chip->knob.mad_delay_ms));
	if (faulty && chip->knob.mad_drop)
		return IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_CONSUMED;
	if (faulty && chip->knob.mad_failures) {
		chip->knob.mad_failures--;
		return IB_MAD_RESULT_FAILURE;
	}
	result = hfi1_process_mad(device, flags, port, completion, grh, in, out, out_size, out_pkey_index);
	if (faulty)
		out->mad_hdr.status |= cpu_to_be16(chip->knob.mad_status);
	return result;
}

static int get_hw_stats(struct ib_device *device, struct rdma_hw_stats *stats, u32 port, int index)
{
	struct chip *chip = chip_behind(device);

	/* The reader sleeps in state D, where not even SIGKILL reaches it. */
	wait_event(chip->unstuck, !chip->knob.hang_hw_counters);
	if (port)
		TALLY(chip, port_refreshes, 1);
	else
		TALLY(chip, device_refreshes, 1);
	return driver_hw_stats(device, stats, port, index);
}

int model_register_device(struct rvt_dev_info *rdi)
{
	driver_hw_stats = rdi->ibdev.ops.get_hw_stats;
	rdi->ibdev.ops.get_hw_stats = get_hw_stats;
	rdi->ibdev.ops.process_mad = process_mad;
	return rvt_register_device(rdi);
}
